export default new URL('../../models/detector.hpf', import.meta.url);
