// Algorithm 1 of Khan et al., plainly: a feature vector for each site, and trees as objects.

const LEAF = 0xffff;

export function parseForest(arrays, name) {
  const [tests, thresholds, leaves] = ['tests', 'thresholds', 'leaves'].map((part) => arrays[`${name}.${part}`]);
  let [node, split, leaf] = [0, 0, 0];
  const parse = () => {
    const feature = tests[node++];
    if (feature === LEAF) return { values: leaves.subarray(6 * leaf++, 6 * leaf) };
    return { feature, threshold: thresholds[split++], left: parse(), right: parse() };
  };
  const trees = [];
  while (node < tests.length) trees.push(parse());
  return trees;
}

export function leafSums(trees, features) {
  const sums = [0, 0, 0, 0, 0, 0];
  for (let node of trees) {
    while (!node.values) node = features[node.feature] > node.threshold ? node.right : node.left;
    for (let part = 0; part < 6; part++) sums[part] += node.values[part];
  }
  return sums;
}

/** The 1,862 features: HOG, each HSV histogram summed up to each bin, and the position. */
export function featureVector(hog, hsv, x, y, width) {
  let total = 0;
  const summed = Array.from(hsv, (count, bin) => Math.min((total = (bin % 32 ? total : 0) + count), 255));
  return [...hog, ...summed, Math.floor((x * 256) / width), y >> 1];
}

export function mirroredVector(features) {
  const mirrored = [...features];
  for (let at = 0; at < 1764; at++) {
    const [block, bin, cell] = [Math.floor(at / 36), (at % 36) >> 2, at % 4];
    mirrored[at] = features[(block - (block % 7) + 6 - (block % 7)) * 36 + (8 - bin) * 4 + (cell ^ 1)];
  }
  mirrored[1860] = 255 - features[1860];
  return mirrored;
}

/** `forests` are those of 0° to 90°. Returns the votes of −90° to 90°. */
export function countVotes(forests, vectors, votingClasses) {
  const votes = new Array(13).fill(0);
  for (const features of vectors) {
    const mirrored = mirroredVector(features);
    const sums = votes.map((_, pose) => leafSums(forests[Math.abs(pose - 6)], pose < 6 ? mirrored : features));
    const peak = Math.max(...sums.flat());
    const part = [0, 1, 2, 3, 4, 5].find((each) => sums.some((sum) => sum[each] === peak));
    const surest = sums.flatMap((sum, pose) => (sum[part] === peak ? pose : []));
    if (surest.length === 1 && votingClasses.includes(part)) votes[surest[0]]++;
  }
  return votes;
}
