export default new URL('../../models/patch-forest.hpf', import.meta.url);
