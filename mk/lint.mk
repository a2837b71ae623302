# clang-format and clang-tidy over all code. `make tidy/core/box.c` checks one file.

CLANG_FORMAT ?= clang-format-22
CLANG_TIDY ?= clang-tidy-22

CODE := $(call sources,include core formats reference gpu driver runner mpi python bench tests examples,%.c %.h %.cu %.cuh)
TIDY_C := $(addprefix tidy/,$(sort $(C_SOURCES) gpu/absent.c $(FAULT_SOURCES) \
    $(MPI_SOURCES) $(BRIDGE_SOURCES) $(wildcard tests/fuzz/*.c tests/install/*.c tests/compat/*/*.c examples/*/*.c bench/python/*.c) \
    $(if $(CUDA_SOURCES),bench/peers/kernel_clock.c)))
TIDY_CUDA := $(addprefix tidy/,$(CUDA_SOURCES) $(if $(CUDA_SOURCES),examples/plugins/cuda.cu))

# omp.h comes with the compiler.
TIDY_OPENMP = -idirafter $(shell $(CC) -print-file-name=include)

# What clang needs to parse the toolkit's headers, CUB among them.
TIDY_CUDA_FLAGS := -x cuda --cuda-host-only -nocudalib --cuda-gpu-arch=sm_80 \
    --cuda-path=$(CUDA_HOME) -Wno-unknown-cuda-version -isystem $(CUDA_HOME)/include/cccl \
    -DCUB_DISABLE_NAMESPACE_MAGIC -DCUB_IGNORE_NAMESPACE_MAGIC_ERROR \
    -DTHRUST_DISABLE_ABI_NAMESPACE -DTHRUST_IGNORE_ABI_NAMESPACE_ERROR $(CUDA_LANGUAGE)

# Kernels index in 32 bits on purpose, each declares its own `extern __shared__` array, and C style
# has no anonymous namespaces.
TIDY_CUDA_CHECKS := -bugprone-implicit-widening-of-multiplication-result
TIDY_CUDA_CHECKS += -readability-redundant-declaration -misc-use-internal-linkage
# The analyser never finishes the paths through a kernel's loops. It takes unseen branches first, so
# a third of its usual budget of steps serves.
TIDY_CUDA_FLAGS += -Xclang -analyzer-config -Xclang max-nodes=75000
tidy_cuda = $(CLANG_TIDY) --quiet $1 --checks='$(TIDY_CUDA_CHECKS:=,)' -- $(TIDY_CUDA_FLAGS)

.PHONY: lint format check-format $(TIDY_C) $(TIDY_CUDA)

lint: check-format $(TIDY_C) $(TIDY_CUDA)

format:
	@$(CLANG_FORMAT) -i $(CODE)

check-format:
	$(call say,FORMAT,check) $(CLANG_FORMAT) --dry-run --Werror $(CODE)

tidy/examples/plugins/lammps.c: FOLDER_FLAGS := $(LAMMPS_CFLAGS)
tidy/examples/plugins/lammps.c: | lammps-package

TIDY_MPI := $(addprefix tidy/,$(MPI_SOURCES) examples/programs/ranks.c)
$(TIDY_MPI): FOLDER_FLAGS := $$($(MPICC) --showme:compile | sed 's/-I/-isystem /g')

$(TIDY_C): tidy/%:
	$(call say,TIDY,$*) $(CLANG_TIDY) --quiet $* -- $(C_LANGUAGE) $(FOLDER_FLAGS) $(TIDY_OPENMP)

$(TIDY_CUDA): tidy/%:
	$(if $(call single_sources,$*),$(call say,TIDY,$* (single)) $(call tidy_cuda,$*) -DFC_SINGLE_BUILD=1)
	$(if $(call double_sources,$*),$(call say,TIDY,$* (double)) $(call tidy_cuda,$*) -DFC_SINGLE_BUILD=0)
