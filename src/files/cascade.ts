export default new URL('../../models/cascade.hpf', import.meta.url);
