#!/usr/bin/env bash
# Run every lesson as a newcomer would next year: from the wheel, outside the checkout, on the
# newest Python and dependencies, in an ASCII locale, with our own deprecation warnings as errors.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

newest_python() {
    for python in $(compgen -c python3 | grep -E '^python3(\.[0-9]+)?$' | sort -u) \
        "${PYENV_ROOT:-$HOME/.pyenv}"/versions/3.*/bin/python; do
        "$python" -c 'import ensurepip, sys; print("%d.%d.%d" % sys.version_info[:3], sys.executable)' \
            2> /dev/null || true
    done | sort -V | tail -n 1 | cut -d ' ' -f 2-
}

"${NEWEST_PYTHON:-$(newest_python)}" -m venv "$scratch/env"
cd "$scratch"
env/bin/python --version
env/bin/python -m pip wheel --quiet --no-deps --wheel-dir dist "$checkout"
env/bin/python -m pip install --quiet dist/*.whl
env/bin/python -m pip list 2> /dev/null | grep -iE '^(numpy|scipy|matplotlib|pandas|scikit-learn) '

export LC_ALL=C PYTHONUTF8=0 PYTHONCOERCECLOCALE=0 IPYTHONDIR="$scratch/ipython"
# A kernel runs this file first. PYTHONWARNINGS could not match a package's submodules.
mkdir -p ipython/profile_default/startup
cat > ipython/profile_default/startup/strict.py << 'PYTHON'
import warnings

for category in (DeprecationWarning, PendingDeprecationWarning, FutureWarning):
    warnings.filterwarnings("error", category=category, module=r"(tta_lib|__main__)\b")
PYTHON

env/bin/tta-course check

# The check above proves nothing about warnings unless one would have failed it.
env/bin/tta-course copy lessons
mkdir canary
sed 's/"import numpy as np\\n",/"import warnings; warnings.warn(\\"canary\\", DeprecationWarning)\\n",/' \
    lessons/00_start_here.ipynb > canary/00_start_here.ipynb
report=$(env/bin/tta-course check canary) || true
grep -q "^DeprecationWarning: canary" <<< "$report" || {
    echo "A deprecation warning did not fail the check: $report" >&2
    exit 1
}
