#!/bin/sh
# Trains models/segmentation-fasseg.hpf on the paper's split. The settings were chosen by leaving out people among 1 to 7.
# Usage: training/segmentation-fasseg.sh DATA [more options of headpose train]
# DATA holds fasseg/V3/.
set -eu
data=${1:?name the folder that holds the data sets}
shift
here=$(dirname "$0")
headpose() { node "$here/../dist/cli/headpose.cjs" "$@"; }
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

headpose dataset fasseg "$data/fasseg/V3" --out "$work/fasseg.csv"
headpose train segmentation --faces "$work/fasseg.csv" \
  --set jitter=1.3 --set sideways=0.03 --set wear=0 --set folds=4 \
  --set patchesPerView=130 --set trees=18 --set depth=14 --set patchesPerTree=45000 \
  --set calibrationViews=500 \
  --set ruleViews=1800 --set ruleJitter=0.5 --set ruleSpread=6 --set ruleDecay=0.001 --set ruleTrust=4 \
  --set crfRounds=2 --set crfViews=1000 --set nodesPerView=400 --set crfTrees=32 --set crfDepth=9 --set crfRate=0.3 \
  --set crfSearch=2048 --set crfMinGain=1 --set descriptorsPerView=4 --set ruleEpochs=4 \
  --data "FASSEG V3: 182 photos of Pointing'04's persons 1 to 7, with masks and marker angles" \
  --terms 'Research use, citing Khan, Mauro and Leonardi 2015, and Gourier, Hall and Crowley 2004' \
  --seed 1 --out "$here/../models/segmentation-fasseg.hpf" "$@"
