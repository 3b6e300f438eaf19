//! Runs blobs on the `polkavm` crate's interpreter, configured as pallet-revive configures it.
//!
//! Reads a case a line, `<fuel> <blob as hex>`, and prints an outcome a line. `machine/observe.ts` does the same on our
//! engine, and explains the outcomes and the syscalls.

use polkavm::program::{EstimateInterpreterMemoryUsageArgs, Instruction, InstructionSetKind};
use polkavm::{
    BackendKind, Config, Engine, GasMeteringKind, InterruptKind, Module, ModuleConfig, ProgramBlob, ProgramCounter,
    RawInstance, Reg, SetCacheSizeLimitArgs,
};

const PAGE_SIZE: u32 = 4096;
const MAX_BLOCK_SIZE: u32 = 1000;
const CACHE_BYTES: u32 = 1024 * 1024;
const MAX_BASELINE: u32 = 1536 * 1024;
const MAX_SYSCALLS: u32 = 200;
const LENGTH_MASK: u32 = 0x3fff;

/// FNV-1a.
struct Digest(u32);

impl Digest {
    fn bytes(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.0 = (self.0 ^ u32::from(byte)).wrapping_mul(0x0100_0193);
        }
    }

    fn number(&mut self, value: impl Into<u64>) {
        self.bytes(&value.into().to_le_bytes());
    }
}

fn main() {
    let mut config = Config::default();
    config.set_backend(Some(BackendKind::Interpreter));
    config.set_cache_enabled(false);
    let engine = Engine::new(&config).expect("the interpreter is always available");
    for line in std::io::stdin().lines() {
        let line = line.expect("a line of text");
        let (fuel, blob) = line.split_once(' ').expect("fuel and a blob");
        println!("{}", observe(&engine, hex::decode(blob).expect("hex"), fuel.parse().expect("a number")));
    }
}

fn observe(engine: &Engine, bytes: Vec<u8>, fuel: i64) -> String {
    let Ok(blob) = ProgramBlob::parse(bytes.into()) else { return "malformed".into() };
    if blob.isa() != InstructionSetKind::ReviveV1 {
        return "foreign".into();
    }

    let (mut instruction_count, mut basic_block_count, mut block_size, mut max_block_size) = (0, 0, 0, 0);
    for instruction in blob.instructions() {
        if instruction.kind == Instruction::invalid {
            return format!("invalid {}", instruction.offset);
        }
        instruction_count += 1;
        block_size += 1;
        max_block_size = block_size.max(max_block_size);
        if instruction.kind.opcode().starts_new_basic_block() {
            basic_block_count += 1;
            block_size = 0;
        }
    }
    let usage = blob.estimate_interpreter_memory_usage(EstimateInterpreterMemoryUsageArgs::BoundedCache {
        max_cache_size_bytes: CACHE_BYTES,
        instruction_count,
        max_block_size,
        basic_block_count,
        page_size: PAGE_SIZE,
    });
    let Some(usage) = usage.ok().filter(|usage| usage.baseline_ram_consumption <= MAX_BASELINE) else {
        return "oversized".into();
    };

    let mut digest = Digest(0x811c_9dc5);
    for figure in [instruction_count, basic_block_count, max_block_size] {
        digest.number(figure);
    }
    digest.number(usage.baseline_ram_consumption);
    digest.number(usage.purgeable_ram_consumption);
    for import in blob.imports() {
        let name = import.map_or("?".into(), |symbol| String::from_utf8_lossy(symbol.as_bytes()).into_owned());
        digest.bytes(name.as_bytes());
    }

    let entry = blob.exports().find(|export| export == "call").map(|export| export.program_counter());
    let stack_pages = blob.stack_size().div_ceil(PAGE_SIZE);
    let outcome = match entry {
        Some(entry) if stack_pages.count_ones() <= 1 => run(engine, blob, entry, fuel, &mut digest),
        _ => "accepted".into(),
    };
    format!("{outcome} {:x}", digest.0)
}

fn run(engine: &Engine, blob: ProgramBlob, entry: ProgramCounter, fuel: i64, digest: &mut Digest) -> String {
    let mut config = ModuleConfig::new();
    config.set_page_size(PAGE_SIZE);
    config.set_gas_metering(Some(GasMeteringKind::Sync));
    let module = Module::from_blob(engine, &config, blob).expect("the memory map was checked");
    let mut instance = module.instantiate().expect("an instance");
    let cache = SetCacheSizeLimitArgs { max_block_size: MAX_BLOCK_SIZE, max_cache_size_bytes: CACHE_BYTES as usize };
    instance.set_interpreter_cache_size_limit(Some(cache)).expect("the pallet's cache size");
    instance.set_gas(fuel);
    instance.prepare_call_untyped(entry, &[]);

    let mut syscalls = 0;
    let exit = loop {
        match instance.run().expect("the interpreter has no errors of its own") {
            InterruptKind::Finished => break "finished",
            InterruptKind::Trap => break "trap",
            InterruptKind::NotEnoughGas => break "out-of-fuel",
            InterruptKind::Ecalli(index) => {
                syscalls += 1;
                if !syscall(&module, &mut instance, index, digest) || syscalls == MAX_SYSCALLS {
                    break "stopped";
                }
            }
            other => unreachable!("{other:?}"),
        }
    };
    format!("{exit} {}", instance.gas())
}

fn syscall(module: &Module, instance: &mut RawInstance, index: u32, digest: &mut Digest) -> bool {
    digest.number(index);
    digest.number(instance.gas() as u64);
    for register in [Reg::A0, Reg::A1, Reg::A2, Reg::A3, Reg::A4, Reg::A5] {
        digest.number(instance.reg(register));
    }
    let address = instance.reg(Reg::A0) as u32;
    let length = instance.reg(Reg::A1) as u32 & LENGTH_MASK;
    match index {
        0 => {
            let map = module.memory_map();
            for range in [map.ro_data_range(), map.rw_data_range(), map.stack_range()] {
                digest.bytes(&instance.read_memory(range.start, range.len() as u32).expect("a whole region"));
            }
        }
        1 => return false,
        2 => digest.bytes(&instance.read_memory(address, length).unwrap_or(b"?".to_vec())),
        3 => digest.number(instance.write_memory(address, &vec![0xa5; length as usize]).is_ok()),
        4 => digest.number(instance.zero_memory(address, length).is_ok()),
        5 => instance.set_gas(instance.gas() / 2),
        _ => instance.set_reg(Reg::A0, !instance.reg(Reg::A1)),
    }
    true
}
