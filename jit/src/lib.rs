//! The optimizing compiler of mbvm, on Cranelift.
