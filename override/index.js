// Each override is a copy of this package, so it holds no class of its own.
export * from 'stridewise/ort';
export { default } from 'stridewise/ort';
