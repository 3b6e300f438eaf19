//! The smallest runtime that takes Ethereum transactions. Its figures are those of plugin/chain/revive/config.ts.

use frame_support::{
    derive_impl,
    dispatch::DispatchClass,
    parameter_types,
    traits::{ConstBool, ConstU128, ConstU32, ConstU64, FindAuthor, Get},
    weights::{constants::RocksDbWeight, ConstantMultiplier, Weight},
    ConsensusEngineId,
};
use frame_system::{limits, EnsureSigned};
use pallet_revive::{
    evm::{
        fees::{BlockRatioFee, Info},
        runtime::{EthExtra, SetWeightLimit},
        tx_extension::SetOrigin,
    },
    AccountId32Mapper, Call, Config,
};
use pallet_transaction_payment::{ChargeTransactionPayment, ConstFeeMultiplier, FungibleAdapter};
use serde_json::{json, Value};
use sp_runtime::{
    generic,
    traits::{BlakeTwo256, IdentityLookup, InvalidVersion},
    AccountId32, FixedU128, MultiSignature, Perbill,
};

pub type Extrinsic = pallet_revive::evm::runtime::UncheckedExtrinsic<AccountId32, MultiSignature, EthExtensions>;
type Block = generic::Block<generic::Header<u32, BlakeTwo256>, Extrinsic>;

frame_support::construct_runtime!(
    pub enum Runtime {
        System: frame_system = 0,
        Timestamp: pallet_timestamp = 3,
        Balances: pallet_balances = 10,
        TransactionPayment: pallet_transaction_payment = 11,
        Revive: pallet_revive = 90,
    }
);

const MAX_BLOCK_WEIGHT: Weight = Weight::from_parts(2_000_000_000_000, 10 * 1024 * 1024);
const NORMAL_DISPATCH: Perbill = Perbill::from_percent(75);
const AVERAGE_ON_INITIALIZE: Perbill = Perbill::from_percent(5);
const BASE_EXTRINSIC_REF_TIME: u64 = 108_157_000;
const REF_TIME_FEE: (u128, u128) = (10_000_000_000, 200 * BASE_EXTRINSIC_REF_TIME as u128);

parameter_types! {
    pub BlockWeights: limits::BlockWeights = limits::BlockWeights::builder()
        .for_class(DispatchClass::all(), |class| class.base_extrinsic = Weight::from_parts(BASE_EXTRINSIC_REF_TIME, 0))
        .for_class(DispatchClass::Normal, |class| class.max_total = Some(NORMAL_DISPATCH * MAX_BLOCK_WEIGHT))
        .for_class(DispatchClass::Operational, |class| {
            class.max_total = Some(MAX_BLOCK_WEIGHT);
            class.reserved = Some(MAX_BLOCK_WEIGHT - NORMAL_DISPATCH * MAX_BLOCK_WEIGHT);
        })
        .avg_block_initialization(AVERAGE_ON_INITIALIZE)
        .build_or_panic();
    pub const FeeMultiplier: FixedU128 = FixedU128::from_rational(1, 10);
    pub const CodeHashLockup: Perbill = Perbill::from_percent(30);
    pub const MaxEthExtrinsicWeight: FixedU128 = FixedU128::from_rational(1, 2);
    pub storage Author: Option<AccountId32> = None;
}

#[derive_impl(frame_system::config_preludes::TestDefaultConfig)]
impl frame_system::Config for Runtime {
    type Block = Block;
    type BlockWeights = BlockWeights;
    type DbWeight = RocksDbWeight;
    type AccountId = AccountId32;
    type Lookup = IdentityLookup<AccountId32>;
    type AccountData = pallet_balances::AccountData<u128>;
    type ExtensionsWeightInfo = Weightless;
}

#[derive_impl(pallet_timestamp::config_preludes::TestDefaultConfig)]
impl pallet_timestamp::Config for Runtime {}

#[derive_impl(pallet_balances::config_preludes::TestDefaultConfig)]
impl pallet_balances::Config for Runtime {
    type Balance = u128;
    type ExistentialDeposit = ConstU128<1_000_000_000>;
    type AccountStore = System;
}

#[derive_impl(pallet_transaction_payment::config_preludes::TestDefaultConfig)]
impl pallet_transaction_payment::Config for Runtime {
    type OnChargeTransaction = FungibleAdapter<Balances, ()>;
    type WeightToFee = BlockRatioFee<{ REF_TIME_FEE.0 }, { REF_TIME_FEE.1 }, Self, u128>;
    type LengthToFee = ConstantMultiplier<u128, ConstU128<5_000_000>>;
    type FeeMultiplierUpdate = ConstFeeMultiplier<FeeMultiplier>;
    type WeightInfo = Weightless;
}

#[derive_impl(pallet_revive::config_preludes::TestDefaultConfig)]
impl Config for Runtime {
    type Time = Timestamp;
    type Balance = u128;
    type Currency = Balances;
    type AddressMapper = AccountId32Mapper<Self>;
    type UploadOrigin = EnsureSigned<AccountId32>;
    type InstantiateOrigin = EnsureSigned<AccountId32>;
    type FindAuthor = Self;
    type WeightInfo = pallet_revive::weights::SubstrateWeight<Self>;
    type FeeInfo = Info<AccountId32, MultiSignature, EthExtensions>;
    type AllowEVMBytecode = ConstBool<false>;
    type ChainId = ConstU64<40999>;
    type NativeToEthRatio = ConstU32<1_000_000>;
    type GasScale = ConstU32<8_000_000>;
    type DepositPerItem = ConstU128<200_000_000_000>;
    type DepositPerChildTrieItem = ConstU128<20_000_000_000>;
    type DepositPerByte = ConstU128<10_000_000>;
    type CodeHashLockupDepositPercent = CodeHashLockup;
    type MaxEthExtrinsicWeight = MaxEthExtrinsicWeight;
}

/// The figures in force, under the names that the embedded chain gives them.
pub fn configuration() -> Value {
    use frame_support::traits::PalletInfoAccess;
    use sp_runtime::FixedPointNumber;

    fn get<T, G: Get<T>>() -> T {
        G::get()
    }
    let weight = |weight: Weight| json!({ "refTime": weight.ref_time(), "proofSize": weight.proof_size() });
    let block = BlockWeights::get();
    json!({
        "CHAIN_ID": get::<u64, <Runtime as Config>::ChainId>(),
        "WEI_PER_PLANCK": get::<u32, <Runtime as Config>::NativeToEthRatio>(),
        "REVIVE_PALLET_INDEX": Revive::index(),
        "EXISTENTIAL_DEPOSIT": get::<u128, <Runtime as pallet_balances::Config>::ExistentialDeposit>(),
        "DEPOSIT_PER_ITEM": get::<u128, <Runtime as Config>::DepositPerItem>(),
        "DEPOSIT_PER_CHILD_TRIE_ITEM": get::<u128, <Runtime as Config>::DepositPerChildTrieItem>(),
        "DEPOSIT_PER_BYTE": get::<u128, <Runtime as Config>::DepositPerByte>(),
        "CODE_HASH_LOCKUP_PERCENT": CodeHashLockup::get() * 100u32,
        "MAX_BLOCK_WEIGHT": weight(block.max_block),
        "NORMAL_DISPATCH_PERCENT": NORMAL_DISPATCH * 100u32,
        "AVERAGE_ON_INITIALIZE_PERCENT": AVERAGE_ON_INITIALIZE * 100u32,
        "BASE_EXTRINSIC_WEIGHT": weight(block.get(DispatchClass::Normal).base_extrinsic),
        "MAX_ETH_EXTRINSIC_PERCENT": MaxEthExtrinsicWeight::get().saturating_mul_int(100u32),
        "DB_READ_REF_TIME": RocksDbWeight::get().read,
        "DB_WRITE_REF_TIME": RocksDbWeight::get().write,
        "REF_TIME_FEE": { "numerator": REF_TIME_FEE.0, "denominator": REF_TIME_FEE.1 },
        "FEE_PER_BYTE": TransactionPayment::length_to_fee(1),
        "FEE_MULTIPLIER_RECIPROCAL": FixedU128::DIV / FeeMultiplier::get().into_inner(),
        "GAS_SCALE": get::<u32, <Runtime as Config>::GasScale>(),
    })
}

#[derive(Clone, PartialEq, Eq, Debug)]
pub struct EthExtensions;

impl EthExtra for EthExtensions {
    type Config = Runtime;
    type ExtensionV0 = (frame_system::CheckNonce<Runtime>, ChargeTransactionPayment<Runtime>, SetOrigin<Runtime>);
    type ExtensionOtherVersions = InvalidVersion;

    fn get_eth_extension(nonce: u32, tip: u128) -> Self::ExtensionV0 {
        (
            frame_system::CheckNonce::from(nonce),
            ChargeTransactionPayment::from(tip),
            SetOrigin::new_from_eth_transaction(),
        )
    }
}

impl SetWeightLimit for RuntimeCall {
    fn set_weight_limit(&mut self, limit: Weight) -> Weight {
        match self {
            Self::Revive(
                Call::eth_call { weight_limit, .. } | Call::eth_instantiate_with_code { weight_limit, .. },
            ) => std::mem::replace(weight_limit, limit),
            _ => Weight::zero(),
        }
    }
}

impl FindAuthor<AccountId32> for Runtime {
    fn find_author<'a, I: 'a + IntoIterator<Item = (ConsensusEngineId, &'a [u8])>>(_: I) -> Option<AccountId32> {
        Author::get()
    }
}

/// Which transaction extensions Theseus has is unknown, so they weigh nothing.
pub struct Weightless;

macro_rules! weightless {
    ($($benchmark:ident)*) => { $(fn $benchmark() -> Weight { Weight::zero() })* };
}

impl pallet_transaction_payment::WeightInfo for Weightless {
    weightless!(charge_transaction_payment);
}

impl frame_system::ExtensionsWeightInfo for Weightless {
    weightless!(check_genesis check_mortality_mortal_transaction check_mortality_immortal_transaction);
    weightless!(check_non_zero_sender check_nonce check_spec_version check_tx_version check_weight weight_reclaim);
}
