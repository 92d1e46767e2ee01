import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { extname, join } from 'node:path';

const TYPES = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.mjs': 'text/javascript',
  '.css': 'text/css',
  '.json': 'application/json',
  '.svg': 'image/svg+xml',
  '.wasm': 'application/wasm',
};

/**
 * Serves a folder (or nothing, for null) on a free loopback port, under the path `base`.
 * `headers` go on every response. `routes` maps a full path, such as '/model.onnx', to a
 * `(request, response)` handler, and `mounts` a path such as '/models/' to another folder. The `url`
 * that comes back ends in `base`.
 */
export async function serve(folder, { base = '/', headers = {}, routes = {}, mounts = {} } = {}) {
  const folders = Object.entries({ ...mounts, [base]: folder });
  const server = createServer(async (request, response) => {
    // Parsing resolves any '..', so the path stays inside the folder.
    const { pathname } = new URL(request.url, 'http://127.0.0.1');
    for (const [name, value] of Object.entries(headers)) response.setHeader(name, value);
    if (Object.hasOwn(routes, pathname)) return routes[pathname](request, response);

    const [prefix = '', inside] = folders.find(([path]) => pathname.startsWith(path)) ?? [];
    const file = pathname.slice(prefix.length) + (pathname.endsWith('/') ? 'index.html' : '');
    const body = inside && (await readFile(join(inside, file)).catch(() => null));
    if (!body) return response.writeHead(404).end('Not found');
    response.setHeader('content-type', TYPES[extname(file)] ?? 'application/octet-stream');
    response.end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}${base}`,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
