export default new URL('../../models/segmentation.hpf', import.meta.url);
