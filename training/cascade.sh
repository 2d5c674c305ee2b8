#!/usr/bin/env bash
# Trains models/cascade.hpf. Usage: training/cascade.sh DATA_FOLDER [MODEL]
set -euo pipefail
data=${1:?name the folder that holds the data sets}
project=$(dirname "$0")/..

node "$project/dist/cli/main.js" train cascade --root "$data" \
  --faces "$project/training/tables/cfp.model-labelled.csv.gz" \
  --faces "$project/training/tables/mtfl.model-labelled.csv.gz" \
  --faces "$project/training/tables/wider-train.model-labelled.csv.gz" \
  --negatives "$data/rooms" \
  --data 'Model-labelled faces from CFP, MTFL (without its AFLW part) and WIDER FACE training photos; photos of rooms' \
  --terms 'Non-commercial use only: WIDER FACE is CC BY-NC-ND, MTFL is for research, and CFP states no terms.' \
  --out "${2:-$project/models/cascade.hpf}"
