#!/usr/bin/env bash
# Every figure of docs/performance.md, in one sitting. Run it from the checkout, on an idle machine.
# The argument is a folder with the published networks.
networks=${1:?give the folder that holds asia.bif.gz and alarm.bif.gz}
export PYTHONPATH=$PWD
TIMEFORMAT='(%R s on the clock, %U + %S s of CPU)'

bench() {
    echo "== $*"
    time python "tests/benchmarks/bench_$1.py" "${@:2}"
}

command_line() {
    echo "== exact $*"
    time exact "$@" >/dev/null
}

bench engine --quick
bench selection
bench choice
bench greedy
bench screening
bench learning --long
bench recovery
bench sampling
bench nested "$networks"/{asia,alarm}.bif.gz
bench certified
bench reading
bench graph_files
bench oracle
command_line sample "$networks/alarm.bif.gz" -n 100000
command_line criteria docs/examples/chain.bif --class C -n 20 --method exact
command_line experiment alarm "$networks/alarm.bif.gz" --workers 1
command_line verify
command_line verify --formal thm-3.1
bench reach
bench forecast --seconds 3
