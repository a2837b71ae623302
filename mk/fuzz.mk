# libFuzzer with ASan and UBSan over each reader. `make fuzz/gsd` runs one.

FUZZ_CC ?= clang-22
FUZZ_SECONDS ?= 600
FUZZ_BUILD := $(BUILD)-fuzz
FUZZ_SOURCES := tests/fuzz/readers.c $(wildcard formats/*.c formats/*/*.c core/*.c)
FUZZ_FORMATS := $(shell awk -F'"' '/^ +ROW/ {print $$2}' formats/reader.h)
# gmx reads GROMACS's binary files. Our part is its text, the format gmx-dump.
FUZZ_RUNS := $(addprefix fuzz/,$(filter-out tpr trr xtc,$(FUZZ_FORMATS)) lammps-log)

.PHONY: fuzz $(FUZZ_RUNS)

fuzz: $(FUZZ_RUNS)

$(FUZZ_BUILD)/readers: $(FUZZ_SOURCES) $(wildcard formats/*.h formats/*/*.h core/*.h)
	@mk/scripts/install-packages clang-22 libclang-rt-22-dev
	@mkdir -p $(@D)
	$(call say,LINK,$@) $(FUZZ_CC) $(filter-out -fopenmp,$(C_LANGUAGE)) $(HDF5_CFLAGS) -O1 -g \
	    -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all $(FUZZ_SOURCES) \
	    $(HDF5_LIBS) -lz -lm -o $@

# libhdf5 leaks on a damaged file.
fuzz/gadget: FUZZ_FLAGS := -detect_leaks=0
fuzz/gadget: export LSAN_OPTIONS := detect_leaks=0

$(FUZZ_RUNS): fuzz/%: $(FUZZ_BUILD)/readers
	@mkdir -p $(FUZZ_BUILD)/$*
	ASAN_OPTIONS=allocator_may_return_null=1 FUZZ_FORMAT=$* $< $(FUZZ_BUILD)/$* cases/data/formats -max_total_time=$(FUZZ_SECONDS) \
	    -max_len=16384 -timeout=20 $(FUZZ_FLAGS) -artifact_prefix=$(FUZZ_BUILD)/$*- -verbosity=0 -print_funcs=0 -print_final_stats=1
