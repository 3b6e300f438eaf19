//! Watches an execution through the pallet's tracing hooks, for what its results leave out.

use crate::runtime::RuntimeError;
use pallet_revive::{
    tracing::{FrameTraceInfo, Tracing, PVM_FUEL_NAME},
    ExecReturnValue, Key, Weight,
};
use sp_core::bytes::to_hex;
use sp_runtime::DispatchError;
use std::collections::{BTreeSet, HashMap};

#[derive(Default)]
pub struct Observer {
    /// The syscalls made and the errors that ended a frame, at any depth.
    pub reached: BTreeSet<String>,
    /// Storage keys by their hash, which is all that a contract's trie keeps.
    pub keys: HashMap<Vec<u8>, String>,
    /// The output of the frame that ended last.
    pub output: Vec<u8>,
    /// What the last Ethereum transaction's execution consumed.
    pub weight_consumed: Option<Weight>,
}

impl Tracing for Observer {
    fn enter_ecall(&mut self, syscall: &'static str, _: &[u64], _: &dyn FrameTraceInfo) {
        if syscall != PVM_FUEL_NAME {
            self.reached.insert(syscall.into());
        }
    }

    fn storage_write(&mut self, key: &Key, _: Option<Vec<u8>>, _: Option<&[u8]>) {
        let kind = if matches!(key, Key::Fix(_)) { "fixed" } else { "variable" };
        self.keys.insert(key.hash(), format!("{kind} {}", to_hex(key.unhashed(), false)));
    }

    fn exit_child_span(&mut self, output: &ExecReturnValue, _: u64, _: Weight) {
        self.output = output.data.clone();
    }

    fn exit_child_span_with_error(&mut self, error: DispatchError, _: u64, _: Weight) {
        self.reached.insert(error_name(error));
    }

    fn dispatch_result(&mut self, _: Weight, weight_consumed: Weight) {
        self.weight_consumed = Some(weight_consumed);
    }
}

pub fn error_name(error: DispatchError) -> String {
    match (RuntimeError::from_dispatch_error(error), error) {
        (Some(RuntimeError::Revive(error)), _) => format!("{error:?}"),
        (_, DispatchError::Other(_)) => "Other".into(),
        (_, DispatchError::Token(error)) => format!("{error:?}"),
        _ => format!("{error:?}"),
    }
}
