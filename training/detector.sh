#!/usr/bin/env bash
# Trains models/detector.hpf, on the first stages of models/cascade.hpf. Usage: training/detector.sh DATA_FOLDER [MODEL]
set -euo pipefail
data=${1:?name the folder that holds the data sets}
project=$(dirname "$0")/..

node "$project/dist/cli/main.js" train detector --root "$data" \
  --faces "$project/training/tables/cfp.model-labelled.csv.gz" \
  --faces "$project/training/tables/mtfl.model-labelled.csv.gz" \
  --faces "$project/training/tables/wider-train.model-labelled.csv.gz" \
  --faces "$data/tables/wider-train-boxes.csv" \
  --negatives "$data/rooms" \
  --data "Model-labelled faces from CFP, MTFL (without its AFLW part) and WIDER FACE training photos; the WIDER FACE authors' boxes; photos of rooms" \
  --out "${2:-$project/models/detector.hpf}"
