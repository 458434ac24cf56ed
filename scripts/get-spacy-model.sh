#!/bin/sh
# Installs spaCy's English model for the given Python: by spaCy's download, else from conda-forge.
set -eu
python=$1
model=en_core_web_sm

"$python" -c "import importlib.util, sys; sys.exit(not importlib.util.find_spec('$model'))" && exit
echo "Getting $model"
PIP_RETRIES=1 "$python" -m spacy download "$model" >/dev/null 2>&1 && exit

echo "spaCy's download failed; trying conda-forge"
if ! conda=$(command -v micromamba || command -v mamba || command -v conda); then
    echo "That needs micromamba, mamba or conda. Install one, or make this command work:" >&2
    echo "  $python -m spacy download $model" >&2
    exit 1
fi
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
"$conda" create --quiet --yes --prefix "$scratch/env" --override-channels --channel conda-forge \
    --no-deps "spacy-model-$model=3.8"
packages=$("$python" -c "import sysconfig; print(sysconfig.get_path('purelib'))")
metadata=$(find "$scratch/env" -type d -name "$model-*.dist-info")
cp -R "$metadata" "$(dirname "$metadata")/$model" "$packages"
