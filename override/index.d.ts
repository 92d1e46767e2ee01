export * from 'stridewise/ort';
export { default } from 'stridewise/ort';
