export default new URL('../../wasm/papers.wasm', import.meta.url);
