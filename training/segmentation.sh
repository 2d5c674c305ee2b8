#!/bin/sh
# Trains models/segmentation.hpf, with the default settings.
# Usage: training/segmentation.sh DATA [more options of headpose train]
# DATA holds Data_preprocessing/ (CelebAMask-HQ), fasseg/V3/, cfp-dataset/, MTFL/ and data/WIDER_train/.
set -eu
data=${1:?name the folder that holds the data sets}
shift
here=$(dirname "$0")

node "$here/../dist/cli/headpose.cjs" train segmentation --root "$data" \
  --faces "$here/tables/masks.model-labelled.csv.gz" \
  --faces "$here/tables/cfp.model-labelled.csv.gz" \
  --faces "$here/tables/mtfl.model-labelled.csv.gz" \
  --faces "$here/tables/wider-train.model-labelled.csv.gz" \
  --data 'Masks from CelebAMask-HQ and FASSEG; model-labelled yaws of those faces, and of CFP, MTFL and WIDER FACE' \
  --terms 'Non-commercial research: CelebAMask-HQ is non-commercial, WIDER FACE is CC BY-NC-ND, FASSEG and MTFL are for research, and CFP states no terms' \
  --seed 1 --out "$here/../models/segmentation.hpf" "$@"
