//! Objects, locks, threads and the collector of mbvm.
