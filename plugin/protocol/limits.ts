// The limits that pallet-revive 0.18.0 builds in. No runtime setting moves them. Sizes are in bytes.

const KIB = 1024;
const MIB = 1024 * KIB;

export const MAX_BLOB_BYTES = MIB;
export const MAX_BASIC_BLOCK_INSTRUCTIONS = 1000;
/** The blob, its data, its heap and its stack: what a frame holds for as long as it is on the call stack. */
export const MAX_BASELINE_MEMORY_BYTES = MAX_BLOB_BYTES + 512 * KIB;
export const MAX_INTERPRETER_CACHE_BYTES = MIB;
/** The interpreter's cache and four bytes for each byte of code. It caps a large contract's code near 512 KiB. */
export const MAX_PURGEABLE_MEMORY_BYTES = MAX_INTERPRETER_CACHE_BYTES + 2 * MIB;

/** Frames above the first. */
export const MAX_CALL_DEPTH = 25;
export const MAX_CALL_DATA_BYTES = 128 * KIB;
export const MAX_RETURN_DATA_BYTES = 128 * KIB;
export const MAX_TRANSACTION_BYTES = MAX_BLOB_BYTES + MAX_CALL_DATA_BYTES;

export const MAX_STORAGE_KEY_BYTES = 128;
export const MAX_STORAGE_VALUE_BYTES = 416;
/** For one transaction, counting keys and the journal: room for 20 distinct `tstore` slots. */
export const MAX_TRANSIENT_STORAGE_BYTES = 4 * KIB;
export const MAX_IMMUTABLE_BYTES = 4 * KIB;

export const MAX_EVENT_TOPICS = 4;
export const MAX_EVENT_DATA_BYTES = 64 * KIB;
