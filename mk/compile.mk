# What is compiled, and how. V=1 shows the commands.

# $(call sources,FOLDERS,PATTERN) looks in subfolders too.
sources = $(sort $(foreach entry,$(wildcard $(1:=/*)),$(filter $2,$(entry)) $(call sources,$(entry),$2)))
objects = $(1:%.c=$(BUILD)/obj/%.o)
library_folders = $(foreach folder,$1,-L$(folder) -Wl,-rpath,$(folder))
say = $(if $(V),,@echo '  $1 $2';)

# ---- Sources ----

ifeq ($(CUDA),1)
GPU_SOURCES := $(filter-out gpu/absent.c,$(call sources,gpu,%.c))
CUDA_SOURCES := $(call sources,gpu tests,%.cu)
else
GPU_SOURCES := gpu/absent.c gpu/tuning.c gpu/coulomb/upright.c $(wildcard gpu/*/methods.c)
endif
LIBRARY_SOURCES := $(call sources,core reference,%.c) $(GPU_SOURCES)
RUNNER_SOURCES := $(filter-out runner/cli/main.c,$(call sources,formats driver runner,%.c)) $(wildcard bench/*.c)
TEST_SOURCES := $(filter-out tests/fuzz/% tests/faults/% tests/install/% tests/compat/0%,$(call sources,tests,%.c))
C_SOURCES := $(LIBRARY_SOURCES) $(RUNNER_SOURCES) runner/cli/main.c $(TEST_SOURCES)

# Each .cu file gives one object per precision, unless it is named NAME_single.cu or NAME_double.cu.
# Those of P3M give a third, for mixed precision. A sanitizer build borrows them.
single_sources = $(filter-out %_double.cu,$1)
double_sources = $(filter-out %_single.cu,$1)
mixed_sources = $(filter gpu/context.cu gpu/solver.cu gpu/mesh/% gpu/coulomb/%,$1)
CUDA_BUILD ?= $(BUILD)/cuda
cuda_objects = $(foreach precision,single double mixed,\
    $(patsubst %.cu,$(CUDA_BUILD)/%.$(precision).o,\
        $(call $(precision)_sources,$(filter $1/%,$(CUDA_SOURCES)))))
CUDA_OBJECTS := $(call cuda_objects,gpu) $(call cuda_objects,tests)

LIBRARY_OBJECTS := $(call objects,$(LIBRARY_SOURCES)) $(call cuda_objects,gpu)
RUNNER_OBJECTS := $(call objects,$(RUNNER_SOURCES))
TEST_OBJECTS := $(call objects,$(TEST_SOURCES)) $(call cuda_objects,tests)

# ---- Flags ----

WARNINGS := -Wall -Wextra -Wconversion -Wshadow $(if $(filter 1,$(WERROR)),-Werror)
# conda puts -O2 among the preprocessor's flags, and nvcc takes only one level.
PREPROCESS := -D_GNU_SOURCE -I. -Iinclude $(filter-out -O%,$(CPPFLAGS))
C_LANGUAGE := -std=c17 -fopenmp -fno-math-errno $(PREPROCESS) $(CRITERION_CFLAGS)
OPTIMIZE := -O2 -g
REFERENCE_FLAGS := -ffp-contract=fast

ifeq ($(SANITIZE),1)
SANITIZERS := -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all \
    -fno-omit-frame-pointer
else
REFERENCE_FLAGS += -O3
endif

# A bundle keeps its libraries in ../lib. The old kind of tag also serves their own dependencies.
RPATH := -Wl,--disable-new-dtags,-rpath,'$$ORIGIN/../lib'
HOST_LIBS := -lyaml -ljansson -lfftw3_threads -lfftw3 -lgsl -lgslcblas -lz
SYSTEM_LIBS := -lm -ldl -lpthread
CRITERION_LIBS ?= -lcriterion

ifeq ($(HDF5),1)
C_LANGUAGE += -DFC_WITH_HDF5
HOST_LIBS := $(HDF5_LIBS) $(HOST_LIBS)
endif

ifeq ($(CUDA),1)
CUDA_HOME ?= $(abspath $(dir $(shell command -v $(NVCC)))..)
C_LANGUAGE += -DFC_WITH_CUDA -DFC_CUDA_ARCH='"$(CUDA_ARCH)"' $(CUDA_INCLUDE_FOLDERS:%=-isystem %)
CUDA_LIBS := $(call library_folders,$(CUDA_LIBRARY_FOLDERS)) -lcufft -lcudart_static -lstdc++ -lrt
endif

# Machine code for each architecture, and PTX of the last for newer ones.
GENCODE := $(foreach arch,$(CUDA_ARCH),-gencode arch=compute_$(arch),code=sm_$(arch)) \
    -gencode arch=compute_$(lastword $(CUDA_ARCH)),code=compute_$(lastword $(CUDA_ARCH))
CUDA_LANGUAGE := -std=c++17 $(PREPROCESS) -DFC_CUDA_ARCH='"$(CUDA_ARCH)"'
CUDA_WARNINGS := -Xcompiler -Wall,-Wextra,-Wconversion \
    $(if $(filter 1,$(WERROR)),-Werror all-warnings -Xcompiler -Werror)

C_FLAGS := $(C_LANGUAGE) $(OPTIMIZE) -fPIC -fno-semantic-interposition $(WARNINGS) $(SANITIZERS)
COMPILE_C := $(CC) $(C_FLAGS)
COMPILE_CUDA := $(NVCC) $(CUDA_HOST_COMPILER) $(CUDA_LANGUAGE) -O3 --expt-relaxed-constexpr $(GENCODE) \
    -Xfatbin -compress-all $(CUDA_COMPRESSION) -Xcompiler -fPIC,-fno-gnu-unique $(CUDA_WARNINGS) \
    $(CRITERION_CFLAGS:%=-Xcompiler %) $(NVCCFLAGS)
LINK_FLAGS := -fopenmp $(SANITIZERS) $(RPATH) $(LDFLAGS)
LINK := $(CC) $(LINK_FLAGS)
LIBS := $(HOST_LIBS) $(CUDA_LIBS) $(SYSTEM_LIBS) $(LDLIBS)

.PHONY: always

# A stamp is rewritten only when its text changes, so whatever depends on it follows the flags.
$(BUILD)/c.stamp: export STAMP := $(COMPILE_C) $(REFERENCE_FLAGS) $(CFLAGS)
$(CUDA_BUILD)/cuda.stamp: export STAMP := $(COMPILE_CUDA)
$(BUILD)/link.stamp: export STAMP := $(LINK) $(LIBS) $(LIBRARY_OBJECTS) $(RUNNER_OBJECTS) $(TEST_OBJECTS)
$(BUILD)/c.stamp $(CUDA_BUILD)/cuda.stamp $(BUILD)/link.stamp $(BUILD)/build_info.h: always
	@mkdir -p $(@D)
	@printf '%s\n' "$$STAMP" | cmp -s - $@ || printf '%s\n' "$$STAMP" > $@

# What results say of the build. A source archive holds its commit in a file.
COMMIT := $(shell cat COMMIT 2>/dev/null || git describe --always --dirty 2>/dev/null || echo unknown)
c_string = "$(subst ",\",$(subst \,\\,$(strip $1)))"
define BUILD_INFO
#define FC_COMMIT $(call c_string,$(COMMIT))
#define FC_FLAGS $(call c_string,$(OPTIMIZE) $(CFLAGS); twins $(REFERENCE_FLAGS); nvcc -O3 $(NVCCFLAGS))
endef
$(BUILD)/build_info.h: export STAMP := $(BUILD_INFO)
$(BUILD)/obj/runner/exec/machine.o tidy/runner/exec/machine.c: $(BUILD)/build_info.h
$(BUILD)/obj/runner/exec/machine.o tidy/runner/exec/machine.c: FOLDER_FLAGS := -I$(BUILD)

# ---- Rules ----

$(BUILD)/obj/reference/%.o: FOLDER_FLAGS := $(REFERENCE_FLAGS)
$(BUILD)/obj/bench/ceiling.o: FOLDER_FLAGS := $(REFERENCE_FLAGS)
$(BUILD)/obj/%gadget.o tidy/%gadget.c: FOLDER_FLAGS := $(HDF5_CFLAGS)

$(BUILD)/obj/%.o: %.c $(BUILD)/c.stamp
	@mkdir -p $(@D)
	$(call say,CC,$<) $(COMPILE_C) $(FOLDER_FLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

$(CUDA_BUILD)/%.single.o: %.cu $(CUDA_BUILD)/cuda.stamp
	@mkdir -p $(@D)
	$(call say,NVCC,$< (single)) $(COMPILE_CUDA) -DFC_SINGLE_BUILD=1 -MMD -MP -c $< -o $@

$(CUDA_BUILD)/%.double.o: %.cu $(CUDA_BUILD)/cuda.stamp
	@mkdir -p $(@D)
	$(call say,NVCC,$< (double)) $(COMPILE_CUDA) -DFC_SINGLE_BUILD=0 -MMD -MP -c $< -o $@

$(CUDA_BUILD)/%.mixed.o: %.cu $(CUDA_BUILD)/cuda.stamp
	@mkdir -p $(@D)
	$(call say,NVCC,$< (mixed)) $(COMPILE_CUDA) -DFC_SINGLE_BUILD=1 -DFC_MIXED_BUILD -MMD -MP -c $< -o $@

# Appending (q) keeps objects from different folders that share a name.
$(LIBRARY): $(LIBRARY_OBJECTS) $(BUILD)/link.stamp
	@rm -f $@
	$(call say,AR,$@) $(AR) qcs $@ $(LIBRARY_OBJECTS)

$(PROGRAM): $(call objects,runner/cli/main.c) $(RUNNER_OBJECTS) $(LIBRARY)
	$(call say,LINK,$@) $(LINK) $^ $(LIBS) -o $@

# The tests' copy calls failing_malloc for malloc, and so on.
$(BUILD)/libfailing.a: $(LIBRARY) $(call objects,tests/robust/calls.c)
	@$(NM) --defined-only $(lastword $^) | sed -n 's/.* T failing_\(.*\)/\1 failing_\1/p' > $@.names
	$(call say,RENAME,$@) $(OBJCOPY) --redefine-syms=$@.names $< $@

# No code refers to the section that lists the tests, so the linker must not collect it.
$(TESTS): $(TEST_OBJECTS) $(RUNNER_OBJECTS) $(BUILD)/libfailing.a
	$(call say,LINK,$@) $(LINK) -Wl,--no-gc-sections,--wrap=fc_worth_threads $^ \
	    $(CRITERION_LIBS) $(LIBS) -o $@

# It links only if the judge needs nothing from the worker or the command line.
$(BUILD)/libfieldcheck-judge.so: $(filter-out $(BUILD)/obj/runner/cli/% $(BUILD)/obj/runner/exec/%,$(RUNNER_OBJECTS)) \
    $(LIBRARY_OBJECTS) $(BUILD)/link.stamp
	$(call say,LINK,$@) $(LINK) -shared -Wl,--no-undefined $(filter %.o,$^) $(LIBS) -o $@

# It links only if gpu/ and core/ need nothing from reference/, FFTW or GSL.
$(BUILD)/libfieldcheck-gpu.so: $(filter-out $(BUILD)/obj/reference/%,$(LIBRARY_OBJECTS)) $(BUILD)/link.stamp
	$(call say,LINK,$@) $(LINK) -shared -Wl,--no-undefined $(filter %.o,$^) $(CUDA_LIBS) \
	    $(SYSTEM_LIBS) -o $@

-include $(patsubst %.o,%.d,$(call objects,$(C_SOURCES)) $(CUDA_OBJECTS))
