export default new URL('../../wasm/core.wasm', import.meta.url);
