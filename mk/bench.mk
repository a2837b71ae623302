# The benchmarks, and the manual's figures and tables. See docs/benchmarks.md.

BENCH_OUT ?= $(BUILD)/bench
PEERS ?= $(BUILD)-peers
KERNEL_CLOCK := $(BUILD)/kernel_clock.so

# For bench/paste/paste.py, such as --codes lammps or --gain. See docs/pasting.md.
PASTE_FLAGS ?=

.PHONY: bench bench-peers paste figures

# One at a time, whatever -j says, since they are timed.
bench: $(PROGRAM)
	$(PROGRAM) bench bench/cases --out $(BENCH_OUT)/headline
	$(PROGRAM) bench bench/suite --out $(BENCH_OUT)/suite --timeout 1800
	$(MAKE) bench-peers
	$(PROGRAM) plot $(BENCH_OUT)/headline $(BENCH_OUT)/suite $(BENCH_OUT)/peers/*.json --out $(BENCH_OUT)

bench-peers: $(PROGRAM) python $(if $(filter 1,$(CUDA)),$(KERNEL_CLOCK))
	bench/peers/install $(PEERS)
	PATH="$(abspath $(PEERS))/gromacs/bin:$$PATH" PYTHONPATH=$(BUILD)/python \
	    $(PEERS)/openmm/bin/python bench/peers/peers.py --program $(PROGRAM) --kernel-clock $(KERNEL_CLOCK) --out $(BENCH_OUT)/peers

paste: python $(PYTHON_READY)
	@mk/scripts/install-packages gromacs lammps
	PYTHONPATH='$(abspath $(BUILD))/python' '$(PYTHON)' bench/paste/paste.py $(PASTE_FLAGS)

# CUPTI lies among the toolkit's extras, or else with its other libraries.
CUPTI := $(wildcard $(CUDA_HOME)/extras/CUPTI)

$(KERNEL_CLOCK): bench/peers/kernel_clock.c
	$(call say,CC,$<) $(COMPILE_C) $(CUPTI:%=-isystem %/include) -shared $< \
	    $(call library_folders,$(CUPTI:=/lib64) $(CUDA_LIBRARY_FOLDERS)) -lcupti -o $@

figures: $(PROGRAM)
	@mk/scripts/install-packages gnuplot-nox jq
	bench/figures/update $(PROGRAM)
