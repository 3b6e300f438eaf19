//! Runs one step through the same entry point of the pallet that a node would use.

use crate::{
    observer::{error_name, Observer},
    runtime::*,
};
use codec::Encode;
use frame_support::{
    dispatch::GetDispatchInfo,
    storage::{with_transaction, TransactionOutcome},
    traits::Hooks,
};
use pallet_revive::{
    evm::GenericTransaction, tracing::trace, Code, ContractResult, EthTransactError, Event, ExecConfig,
    ExecReturnValue, StorageDeposit, TransactionLimits, Weight, H160, H256, U256,
};
use serde::Deserialize;
use serde_json::{json, Value};
use sp_core::Bytes;
use sp_runtime::{
    generic,
    traits::{Applyable, Checkable},
    transaction_validity::TransactionValidityError,
    DispatchError,
};

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Step {
    Call {
        #[serde(flatten)]
        bare: Bare,
        to: H160,
    },
    Instantiate {
        #[serde(flatten)]
        bare: Bare,
        code: Option<Bytes>,
        code_hash: Option<H256>,
        salt: Option<H256>,
    },
    Upload {
        origin: H256,
        code: Bytes,
        deposit_limit: U256,
    },
    Map {
        origin: H256,
    },
    Unmap {
        origin: H256,
    },
    Send {
        signed: Bytes,
    },
    DryRun {
        transaction: GenericTransaction,
    },
    Estimate {
        transaction: GenericTransaction,
    },
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Bare {
    origin: String,
    value: U256,
    data: Bytes,
    ref_time: U256,
    proof_size: U256,
    deposit_limit: U256,
}

impl Bare {
    fn origin(&self) -> RuntimeOrigin {
        match self.origin.as_str() {
            "root" => RuntimeOrigin::root(),
            id => signed(id.parse().expect("an account id")),
        }
    }

    fn limits(&self) -> TransactionLimits<Runtime> {
        TransactionLimits::WeightAndDeposit {
            weight_limit: Weight::from_parts(self.ref_time.as_u64(), self.proof_size.as_u64()),
            deposit_limit: self.deposit_limit.as_u128(),
        }
    }
}

/// Keeps what the step wrote only if an extrinsic would.
pub fn run(step: Step, observer: &mut Observer) -> Value {
    let is_dry = matches!(step, Step::DryRun { .. } | Step::Estimate { .. });
    let is_sent = matches!(step, Step::Send { .. });
    let result = transactional(|| {
        let result = execute(step, observer);
        let keep = if is_sent { result["status"] != "refused" } else { !is_dry && result["status"] == "success" };
        (result, keep)
    });
    Revive::on_idle(System::block_number(), Weight::MAX);
    result
}

fn execute(step: Step, observer: &mut Observer) -> Value {
    let config = ExecConfig::new_substrate_tx();
    match step {
        Step::Call { bare, to } => execution(trace(observer, || {
            Revive::bare_call(bare.origin(), to, bare.value, bare.limits(), bare.data.to_vec(), &config)
        })),
        Step::Instantiate { bare, code, code_hash, salt } => {
            // CREATE1 counts on the nonce having been raised for the extrinsic.
            if let Ok(signer) = frame_system::ensure_signed(bare.origin()) {
                System::inc_account_nonce(signer);
            }
            let code = code.map(|code| Code::Upload(code.0)).or(code_hash.map(Code::Existing)).expect("code");
            let (data, salt) = (bare.data.to_vec(), salt.map(|salt| salt.0));
            let result = trace(observer, || {
                Revive::bare_instantiate(bare.origin(), bare.value, bare.limits(), code, data, salt, &config)
            });
            execution(result.map_result(|created| created.result))
        }
        Step::Upload { origin, code, deposit_limit } => {
            dispatched(Revive::upload_code(signed(origin), code.0, deposit_limit.as_u128()))
        }
        Step::Map { origin } => dispatched(Revive::map_account(signed(origin))),
        Step::Unmap { origin } => dispatched(Revive::unmap_account(signed(origin))),
        Step::Send { signed } => send(signed.0, observer).unwrap_or_else(|error| match error {
            TransactionValidityError::Invalid(reason) => json!({ "status": "refused", "error": format!("{reason:?}") }),
            TransactionValidityError::Unknown(reason) => panic!("{reason:?}"),
        }),
        Step::DryRun { transaction } => {
            let result = trace(observer, || Revive::dry_run_eth_transact(transaction, Default::default()));
            simulated(result.map(|info| {
                let (data, required, gas) = (Bytes(info.data), weight(info.weight_required), info.eth_gas.to_string());
                json!({ "status": "success", "data": data, "required": required, "gas": gas })
            }))
        }
        Step::Estimate { transaction } => {
            let result = Revive::eth_estimate_gas(transaction, Default::default());
            simulated(result.map(|gas| json!({ "status": "success", "gas": gas.to_string() })))
        }
    }
}

/// Applies a signed Ethereum transaction as the runtime's executive does.
fn send(payload: Vec<u8>, observer: &mut Observer) -> Result<Value, TransactionValidityError> {
    let extrinsic: Extrinsic =
        generic::UncheckedExtrinsic::new_bare(RuntimeCall::from(pallet_revive::Call::eth_transact { payload })).into();
    let length = extrinsic.encoded_size();
    let checked = extrinsic.check(&frame_system::ChainContext::<Runtime>::default())?;
    let info = checked.get_dispatch_info();
    observer.output.clear();
    observer.weight_consumed = None;
    let applied = trace(observer, || checked.apply::<Runtime>(&info, length))?;

    let reverted = System::events().into_iter().find_map(|record| match record.event {
        RuntimeEvent::Revive(Event::EthExtrinsicRevert { dispatch_error }) => Some(dispatch_error),
        _ => None,
    });
    let data = Bytes(observer.output.clone());
    let mut result = match reverted.or(applied.err().map(|failure| failure.error)).map(error_name) {
        None => json!({ "status": "success", "data": data }),
        Some(error) if error == "ContractReverted" => json!({ "status": "revert", "data": data }),
        Some(error) => json!({ "status": "halt", "error": error }),
    };
    result["gas"] = take_gas_used().to_string().into();
    result["consumed"] = weight(observer.weight_consumed.unwrap_or_default());
    Ok(result)
}

/// A receipt exists only once its block is sealed. The seal is undone, so that every step runs in the same block.
fn take_gas_used() -> U256 {
    let gas_used = transactional(|| {
        Revive::on_finalize(System::block_number());
        (Revive::eth_receipt_data().pop().unwrap_or_default().gas_used, false)
    });
    sp_io::storage::clear(&frame_support::storage::storage_prefix(b"Revive", b"EthBlockBuilderIR"));
    gas_used
}

fn execution(run: ContractResult<ExecReturnValue, u128>) -> Value {
    let mut result = match run.result {
        Ok(output) => {
            json!({ "status": if output.did_revert() { "revert" } else { "success" }, "data": Bytes(output.data) })
        }
        Err(error) => dispatched(Err(error)),
    };
    result["consumed"] = weight(run.weight_consumed);
    result["required"] = weight(run.weight_required);
    result["deposit"] = deposit(run.storage_deposit);
    result["peakDeposit"] = deposit(run.max_storage_deposit);
    result
}

fn dispatched(result: Result<(), DispatchError>) -> Value {
    match result {
        Ok(()) => json!({ "status": "success" }),
        Err(error) => json!({ "status": "halt", "error": error_name(error) }),
    }
}

fn simulated(result: Result<Value, EthTransactError>) -> Value {
    result.unwrap_or_else(|error| match error {
        EthTransactError::Data(data) => json!({ "status": "revert", "data": Bytes(data) }),
        EthTransactError::Message(message) => json!({ "status": "halt", "error": error_in(&message) }),
    })
}

/// A dry run fails with prose. This is the name that the same failure has in a real transaction.
fn error_in(message: &str) -> &str {
    const OPENINGS: [(&str, &str); 6] = [
        ("insufficient funds", "Payment"),
        ("Effective gas price", "Payment"),
        ("Not enough gas supplied: Off by", "TxFeeOverdraw"),
        ("Invalid call: Payment", "Payment"),
        ("Invalid call: Call", "Call"),
        ("The transaction consumes more than the allowed weight", "OutOfGas"),
    ];
    let known = OPENINGS.iter().find(|(opening, _)| message.starts_with(opening)).map(|(_, name)| *name);
    known.or(message.split('"').nth(1)).unwrap_or(message)
}

/// `work` says whether its writes are kept.
fn transactional<T>(work: impl FnOnce() -> (T, bool)) -> T {
    let outcome = with_transaction::<_, DispatchError, _>(|| match work() {
        (value, true) => TransactionOutcome::Commit(Ok(value)),
        (value, false) => TransactionOutcome::Rollback(Ok(value)),
    });
    outcome.unwrap()
}

fn signed(id: H256) -> RuntimeOrigin {
    RuntimeOrigin::signed(id.0.into())
}

fn weight(weight: Weight) -> Value {
    json!([weight.ref_time(), weight.proof_size()])
}

fn deposit(deposit: StorageDeposit<u128>) -> Value {
    match deposit {
        StorageDeposit::Charge(amount) => amount as i128,
        StorageDeposit::Refund(amount) => -(amount as i128),
    }
    .to_string()
    .into()
}
