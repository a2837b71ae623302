# The table named $table, in Markdown, from the results files that jq is given.

# ---- Numbers ----

def fixed($decimals):
    pow(10; $decimals) as $scale | (. * $scale | round) as $whole
    | "\($whole / $scale | floor)"
      + if $decimals > 0 then "." + ("\($whole % $scale + $scale)" | .[1:]) else "" end;

def three_digits: fixed([0, 2 - (log10 | floor)] | max);
def scientific: (. * 1.005 | log10 | floor) as $e | "\(. / pow(10; $e) | fixed(1))e\($e)";
def power_of_two: if pow(2; log2 | round) == . then "2^\(log2 | round)" else tostring end;
def us: .time.median_s * 1e6 | three_digits;
def ms: .time.median_s * 1e3 | three_digits;
def ratio($other): $other.time.median_s / .time.median_s | fixed(1);

# ---- Results ----

def is_ours: .backend == "gpu" or .backend == "cpu";
def only(condition): map(select(condition));
def fastest: min_by(.time.median_s) // error("no result fits a row of the table \($table)");
def ours($case; $precision): only(.case == $case and .precision == $precision and is_ours) | fastest;

# Errors are sampled, and a peer gets the benefit of the doubt.
def meets($error): (if is_ours then .force_error.rms else .force_error.interval[0] end) <= $error;

def mesh: if min == max then "\(.[0])\(if length == 3 then "³" else "²" end)" else map(tostring) | join("×") end;

def settings:
    .method
    | if .nmax then "(\(.nmax), \(.lmax))"
      elif .part == "real" then "real part, cutoff \(.cutoff)"
      elif .mesh then [(.mesh | if type == "array" then mesh else "\(.)³" end),
                       (.order | values | "order \(.)"), .diff] | map(values) | join(", ")
      elif .cutoff then "cutoff \(.cutoff)"
      else "" end;

def has_prolates: .method.splitting == "prolate";

# ---- Tables ----

def row: "| " + join(" | ") + " |";
def table($head; rows): ($head | row), "|" + ($head | map("---|") | add), (rows | row);

def is_water: .case | startswith("water");

def family($method; $error):
    . as $all
    | table(["case", "N", "settings", "precision", "error", "µs", "cold", "of limit", "MB", "quoted, µs"];
        .[] | select(.file == "headline" and .method.name == $method and .backend == "gpu" and (is_water | not)) | . as $r
        | ["`\(.case)`", (.n | power_of_two), settings, .precision, (getpath($error) | scientific), us,
           (.time.cold_s | if . then . * 1e6 | three_digits else "" end), "\(.ceiling.share * 100 | fixed(0))%",
           (.device_bytes / 1e6 | if . < 10 then fixed(1) else fixed(0) end),
           ([$all[] | select(.quoted and .case == $r.case and .precision == $r.precision)
             | "\(.backend): \(us)"] | join("; "))]);

def water:
    def per_nm: if .case | contains("nist") then 10 else 1 end;
    table(["case", "atoms", "run", "cutoff", "mesh", "error", "µs", "ps an atom", "bytes an atom"];
        .[] | select(is_water and .backend == "gpu")
        | ["`\(.case)`", (.n | tostring),
           (if .motion.drift > 0 then "list kept" elif .motion.strain > 0 then "a new box"
            elif .case | endswith("totals") then "energy and virial" else "from scratch" end)
           + (if .method.power == 6 then ", r^-6" else "" end),
           "\(.method.cutoff / per_nm) nm", (del(.method.diff) | settings), (.force_error.relative | scientific), us,
           (.time.median_s / .n * 1e12 | three_digits), (.device_bytes / .n | fixed(0))]);

def front($error): only(.case == "p3m-front" and meets($error)) | group_by(.backend) | map(fastest)
    | sort_by(.time.median_s);

def code: if is_ours then "fieldcheck" else .backend end;

def equal_error:
    table(["error up to", "code", "settings", "measured error", "µs", "times ours"];
        (1e-2, 1e-3) as $error | front($error) | (only(is_ours) | fastest) as $ours | .[] | . as $r
        | [($error | scientific | sub("\\.0"; "")), code, settings, (.force_error.rms | scientific), us,
           ($ours | ratio($r))]);

def launches:
    table(["code", "measured error", "µs", "without a graph"];
        .[] | select(.case == "p3m-launch")
        | [code, (.force_error.rms | scientific), us, (.time.plain_s | if . then . * 1e6 | three_digits else "" end)]);

# The relative error at which the whole force is compared. bench/peers/settings.py is tuned to it.
def meets_whole: .force_error.relative <= 4.3e-4;
def from_scratch: is_ours and (.motion | not);
def list_kept: is_ours and .motion;
def best(condition): only(condition and meets_whole) | fastest;

# A comparison's results, and ours with prolates on the same system.
def compared($case):
    first(.[] | select(.case == $case) | .n) as $n | only(.case == $case or (.case == "water-prolate" and .n == $n));
def gaussian: has_prolates | not;

def whole_force($case):
    compared($case) | best(from_scratch) as $ours
    | def cells($run):
        [code, $run, "\(.method.cutoff) nm", (del(.method.diff) | settings), (.force_error.relative | scientific),
         us, (.time.median_s / $ours.time.median_s | fixed(2))];
    table(["code", "run", "cutoff", "mesh", "measured error", "µs", "times ours from scratch"];
        (select(any(has_prolates)) | (best(from_scratch and has_prolates) | cells("prolates, from scratch")),
                                     (best(list_kept and has_prolates) | cells("prolates, list kept"))),
        (best(from_scratch and gaussian) | cells("fastest Gaussian, from scratch")),
        (best(list_kept and gaussian) | cells("fastest Gaussian, list kept")),
        (best(from_scratch and .method.cutoff == 1) | cells("Gaussian, from scratch")),
        (best(list_kept and .method.cutoff == 1) | cells("Gaussian, list kept")),
        (only(is_ours | not) | group_by(.backend)[] | (map(.method.cutoff) | min) as $shortest
         | (best(true) | cells("fastest" + if .method.cutoff == $shortest then ", at the shortest cutoff tried" else "" end)),
           (only(.point == {}) | fastest | cells("defaults"))));

# Ours from PyTorch and from C, and torch-pme's fastest setting.
def from_pytorch:
    def rows($what; $error):
        (only(.backend == "fieldcheck from PyTorch") | fastest) as $ours
        | ($ours, (only(is_ours) | fastest), (only(.backend | startswith("torch-pme")) | fastest)) | . as $r
        | [$what, (if is_ours then "fieldcheck from C" else .backend end),
           (del(.method.diff) | settings) + (.method.cutoff | if . then ", \(.) nm" else "" end)
           + (if .method.script then ", TorchScript" else "" end),
           (.force_error[$error] | scientific), us, ($ours | ratio($r))];
    table(["workload", "code", "settings", "measured error", "µs", "times ours"];
        (only(.case == "torch-water" and meets_whole) | rows("whole force, to 4.3e-4"; "relative")),
        ((1e-2, 1e-3) as $error | only(.case == "torch-mesh" and meets($error))
         | rows("mesh part, to \($error | scientific | sub("\\.0"; ""))"; "rms")));

def quoted: table(["code", "what ran"]; only(.quoted) | map([.backend, .quoted]) | unique[]);

def one_core:
    table(["case", "code", "settings", "error", "ms"];
        only(.case | endswith("-one-core")) | only(.method.name == "scf" or meets(1e-5))
        | group_by([.case, (is_ours | not)])[] | fastest
        | ["`\(.case)`", code, settings,
           (if .method.name == "scf" then "" else .force_error.rms | scientific end), ms]);

def prolates_cpu:
    only(.case == "prolates-cpu") | (only(gaussian) | fastest) as $gaussian
    | table(["splitting and window", "settings", "cutoff", "error", "ms", "speed-up"];
        $gaussian, (only(has_prolates) | fastest)
        | ["\(.method.splitting), \(.method.window)", settings, (.method.cutoff | tostring),
           (.force_error.rms | scientific), ms, ratio($gaussian)]);

def suite($kind): only(.case | endswith("-" + $kind));
def is_tuned: .backend == "gpu" and (.point.kernel | not);
def by_method: group_by([.method.name, .precision])[];
def method_cells: .[0] | "`\(.method.name)`", .precision;
def cell(condition; text): first(.[] | select(condition) | text) // "";

def scaling:
    def picoseconds: .time.median_s / .n * 1e12;
    [10, 13, 16, 19, 22, 24, 26] as $powers
    | table(["method", "precision", ($powers[] | "2^\(.)"), "from 2^22, largest over smallest"];
        suite("scaling") | only(is_tuned) | by_method
        | [method_cells, ($powers[] as $power | cell(.n == pow(2; $power); picoseconds | three_digits)),
           (only(.n >= pow(2; 22)) | map(picoseconds) | max / min | fixed(2))]);

def kernels:
    table(["method", "precision", "tuned, µs", "baseline, µs", "CPU twin, µs"];
        suite("scaling") | only(.n == pow(2; 19)) | by_method
        | [method_cells, cell(is_tuned; us), cell(.point.kernel; us), cell(.backend == "cpu"; us)]);

def input_order:
    table(["method", "precision", "random, µs", "sorted, µs", "clustered, µs"];
        suite("input") | by_method
        | [method_cells, cell(.point["system.sorted"] == false; us), cell(.point["system.sorted"]; us),
           cell(.point["system.generate"] == "blob"; us)]);

def headline:
    def error_cell: (.force_error // .implementation_error).relative | if . then scientific else "" end;
    def versus($what; $ours; $other):
        [$what, ($ours | "\(us) µs", error_cell),
         ($other | "\(.backend): \(us) µs" + if .quoted then ", quoted" else "" end, error_cell)];
    def whole($what; $case; condition):
        compared($case) | best(condition) as $ours
        | versus($what + if $ours | has_prolates then ", with prolates" else "" end; $ours; best(is_ours | not));
    def mesh_part($what; $error): front($error) | versus($what; only(is_ours) | fastest; only(is_ours | not) | fastest);
    def beside_quoted($what; $case; $precision):
        versus($what; ours($case; $precision); only(.quoted and .case == $case and .precision == $precision) | fastest);
    table(["workload", "fieldcheck", "error", "the fastest other code", "error"];
        whole("whole Coulomb force, 486,000 atoms of water"; "whole-water"; from_scratch),
        whole("the same, keeping our neighbour list"; "whole-water"; list_kept),
        whole("the same from scratch, with the usual Gaussian"; "whole-water"; from_scratch and gaussian),
        whole("whole force, 319,212 atoms of protein in water"; "whole-protein"; from_scratch),
        whole("whole force, 21,600 atoms of water"; "whole-water-small"; from_scratch),
        mesh_part("mesh part alone, 2^20 random charges"; 1e-2),
        mesh_part("the same, on a finer mesh"; 1e-3),
        beside_quoted("SCF at (10, 6), 2^23 particles, double"; "scf-large"; "double"),
        beside_quoted("Gaussian pairs, 2^22 particles, order 2"; "pair-order-2"; "single"),
        beside_quoted("periodic field with virials, 2^24 particles"; "external-virials"; "single"));

def machines:
    table(["results", "hardware", "commit"];
        only(.machine.commit) | group_by(.machine | [.gpu.name, .cpu, .commit])[] | .[0].machine as $m
        | [(map("`\(.file)`") | unique | join(", ")),
           ($m.gpu | if . then "\(.name) at \(.clock_mhz) MHz, CUDA \(.runtime_version / 1000 | floor)"
                     else $m.cpu end),
           $m.commit]);

[inputs | {file: (input_filename | sub(".*/"; "") | rtrimstr(".json")), machine} + .results[]
 | select(.status == "pass" or .status == "measured")]
| if $table == "p3m" then family("p3m"; ["force_error", "rms"])
  elif $table == "scf" then family("scf"; ["force_error", "relative"])
  elif $table == "pairs" then family("pair-mesh"; ["force_error", "relative"])
  elif $table == "external" then family("external"; ["implementation_error", "relative"])
  elif $table | startswith("whole-") then whole_force($table)
  elif $table == "water" then water
  elif $table == "from-pytorch" then from_pytorch
  elif $table == "quoted" then quoted
  elif $table == "equal-error" then equal_error
  elif $table == "launches" then launches
  elif $table == "one-core" then one_core
  elif $table == "prolates-cpu" then prolates_cpu
  elif $table == "scaling" then scaling
  elif $table == "kernels" then kernels
  elif $table == "input" then input_order
  elif $table == "headline" then headline
  elif $table == "machines" then machines
  else error("no table is named \($table)") end
