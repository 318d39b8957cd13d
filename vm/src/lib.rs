//! Bytecode, verifier, interpreter and class library of mbvm.
