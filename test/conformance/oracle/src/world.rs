//! Sets the chain's state up, and reads all of it back.

use crate::{observer::Observer, runtime::*};
use codec::Decode;
use frame_support::{
    storage::{child, migration},
    Identity,
};
use pallet_revive::{AccountId32Mapper, AccountInfo, AddressMapper, Event, H160, H256, U256};
use serde::Deserialize;
use serde_json::{json, Value};
use sp_core::bytes::to_hex;
use sp_io::TestExternalities;
use sp_runtime::{AccountId32, BuildStorage};
use std::collections::BTreeMap;

pub type Mapper = AccountId32Mapper<Runtime>;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Genesis {
    balances: Vec<(H256, U256)>,
    block_number: u32,
    timestamp: u64,
    author: H160,
}

impl Genesis {
    pub fn build(self) -> TestExternalities {
        let mut config = RuntimeGenesisConfig::default();
        config.balances.balances = self.balances.iter().map(|(id, free)| (id.0.into(), free.as_u128())).collect();
        config.transaction_payment.multiplier = FeeMultiplier::get();
        let mut chain = TestExternalities::new(config.build_storage().unwrap());
        chain.execute_with(|| {
            System::set_block_number(self.block_number);
            pallet_timestamp::Now::<Runtime>::put(self.timestamp * 1000);
            Author::set(&Some(Mapper::to_fallback_account_id(&self.author)));
            // A past block's hash is its number.
            for number in 0..self.block_number {
                frame_system::BlockHash::<Runtime>::insert(number, H256::from_low_u64_be(number.into()));
            }
        });
        chain
    }
}

pub fn take_events() -> Vec<Value> {
    let events = System::events().into_iter().filter_map(|record| match record.event {
        RuntimeEvent::Revive(Event::ContractEmitted { contract, data, topics }) => {
            Some(json!({ "contract": contract, "topics": topics, "data": to_hex(&data, false) }))
        }
        RuntimeEvent::Revive(Event::Instantiated { deployer, contract }) => {
            Some(json!({ "deployer": deployer, "contract": contract }))
        }
        _ => None,
    });
    let events = events.collect();
    System::reset_events();
    events
}

/// One line for each fact about an account, a contract or a piece of code.
pub fn describe(observer: &Observer) -> BTreeMap<String, String> {
    let mut facts = BTreeMap::new();
    for (id, account) in frame_system::Account::<Runtime>::iter() {
        let pallet_balances::AccountData { free, reserved, .. } = account.data;
        facts.insert(format!("account {}", hex(&id)), format!("free {free} held {reserved} nonce {}", account.nonce));
    }
    for (address, id) in rows::<H160, AccountId32>("OriginalAccount") {
        facts.insert(format!("mapping {address:?}"), hex(&id));
    }
    for (hash, ()) in rows::<H256, ()>("CodeInfoOf") {
        facts.insert(format!("upload {hash:?}"), "stored".into());
    }
    for (address, data) in rows::<H160, Vec<u8>>("ImmutableDataOf") {
        facts.insert(format!("immutables {address:?}"), hex(&data));
    }
    for (address, info) in rows::<H160, AccountInfo<Runtime>>("AccountInfoOf") {
        if info.dust > 0 {
            facts.insert(format!("dust {address:?}"), info.dust.to_string());
        }
        let Some(contract) = AccountInfo::<Runtime>::load_contract(&address) else { continue };
        facts.insert(format!("code {address:?}"), hex(&contract.code_hash));
        let trie = contract.child_trie_info();
        let next = |key: &[u8]| sp_io::default_child_storage::next_key(trie.storage_key(), key);
        for key in std::iter::successors(next(&[]), |key| next(key)) {
            let value = child::get_raw(&trie, &key).unwrap();
            facts.insert(format!("storage {address:?} {}", observer.keys[&key]), hex(&value));
        }
    }
    facts
}

/// The pallet keeps its maps private, so they are read by name.
fn rows<K: Decode, V: Decode>(map: &str) -> impl Iterator<Item = (K, V)> {
    migration::storage_key_iter::<K, V, Identity>(b"Revive", map.as_bytes())
}

fn hex(bytes: &impl AsRef<[u8]>) -> String {
    to_hex(bytes.as_ref(), false)
}
