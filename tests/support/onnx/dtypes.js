/** Each dtype's `TensorProto.DataType`, and the array that holds it (float16 as bits). */
export const ONNX_DTYPES = {
  float32: { code: 1, Array: Float32Array },
  uint8: { code: 2, Array: Uint8Array },
  int8: { code: 3, Array: Int8Array },
  uint16: { code: 4, Array: Uint16Array },
  int16: { code: 5, Array: Int16Array },
  int32: { code: 6, Array: Int32Array },
  int64: { code: 7, Array: BigInt64Array },
  bool: { code: 9, Array: Uint8Array },
  float16: { code: 10, Array: Uint16Array },
  float64: { code: 11, Array: Float64Array },
  uint32: { code: 12, Array: Uint32Array },
  uint64: { code: 13, Array: BigUint64Array },
};
