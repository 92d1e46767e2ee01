// The limits that only JavaScript has. Those of src/base/limits.h are in constants.generated.ts.

/** Entries of a list of arguments, such as the tensors given to `concat`. */
export const MAX_LIST_LENGTH = 2 ** 20;

/** Characters of a name or an index, which must be on the heap before C++ can look at it. */
export const MAX_STRING_LENGTH = 2 ** 20;

/** Entries that `toArray` builds. Engines abort the process when their own heap runs out. */
export const MAX_NESTED_ENTRIES = 2 ** 26;

/** Bytes of one file that is fetched or streamed: more could not fit the heap. */
export const MAX_DOWNLOAD_BYTES = 2 ** 32;

/** Bytes of the JSON header of a safetensors file. */
export const MAX_HEADER_BYTES = 2 ** 24;

/** Each term of the ratio of two sample rates, once it is reduced. The filter has 20 taps for each. */
export const MAX_RESAMPLING_TERM = 2 ** 18;
