// The name resolves from here, so that it finds this folder's node_modules.
export * from '@huggingface/transformers';
