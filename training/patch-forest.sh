#!/bin/sh
# Trains models/patch-forest.hpf, with the default settings.
# Usage: training/patch-forest.sh DATA [more options of headpose train]
# DATA holds cfp-dataset/, MTFL/ and data/WIDER_train/.
set -eu
data=${1:?name the folder that holds the data sets}
shift
here=$(dirname "$0")

node "$here/../dist/cli/headpose.cjs" train patch-forest --root "$data" \
  --faces "$here/tables/cfp.model-labelled.csv.gz" \
  --faces "$here/tables/mtfl.model-labelled.csv.gz" \
  --faces "$here/tables/wider-train.model-labelled.csv.gz" \
  --data '25,954 faces from CFP, MTFL and WIDER FACE, with model-labelled boxes and yaws' \
  --terms 'Non-commercial research: WIDER FACE is CC BY-NC-ND, MTFL is for research, and CFP states no terms' \
  --seed 1 --out "$here/../models/patch-forest.hpf" "$@"
