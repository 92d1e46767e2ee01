// Names resolve from here, so that they find this folder's node_modules.
export const resolvePeer = (name) => import.meta.resolve(name);
