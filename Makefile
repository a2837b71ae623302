# make            the program and the library     make sanitize   the tests under ASan and UBSan
# make run        the bundled cases               make lint       clang-format and clang-tidy
# make test       the tests                       make format     reformat the code
# make bundle     a folder for a GPU node         make fuzz       the readers under libFuzzer
# make plugins    the example plugins             make faults     plants faults, and catches them
# make bench      every benchmark, and the peers  make figures    the manual's figures and tables
# make mpi        fieldcheck-mpi                  make install    under PREFIX, and DESTDIR
# make dist       a source archive                make uninstall
# make python     the Python package              make test-c, test-python
# make clean                                      make paste      tune's lines in the real codes
#
# Set these on the command line or in config.mk, like CC, CPPFLAGS, CFLAGS, NVCCFLAGS and LDFLAGS.
# docs/installing.md has the list. BUILD ignores the environment, where conda's compilers set it.
BUILD := build
-include config.mk
NVCC ?= nvcc
MPICC ?= mpicc
NM ?= nm
OBJCOPY ?= objcopy
WERROR ?= 0
# For the test program, such as --filter 'box/*' or --require-gpu.
TEST_FLAGS ?=

MAKEFLAGS += --no-builtin-rules --no-print-directory
ifeq ($(MAKELEVEL),0)
MAKEFLAGS += -j$(shell nproc)
endif
ifneq ($(filter clean,$(MAKECMDGOALS)),)
.NOTPARALLEL:
endif

PROGRAM := $(BUILD)/fieldcheck
TESTS := $(BUILD)/fieldcheck-tests
LIBRARY := $(BUILD)/libfieldcheck.a

.PHONY: all run test test-c sanitize clean
.DELETE_ON_ERROR:

all: $(PROGRAM) $(LIBRARY)

include mk/machine.mk
include mk/compile.mk mk/mpi.mk mk/install.mk mk/python.mk mk/plugins.mk mk/bundle.mk mk/bench.mk mk/lint.mk mk/fuzz.mk

all: $(WITH_MPI)

run: $(PROGRAM)
	$(PROGRAM) run cases --out $(BUILD)/report

# One after the other, since some tests are timed. A filter names tests of the C program.
test: test-c
	$(if $(filter --filter%,$(TEST_FLAGS)),,@$(MAKE) test-python)

test-c: $(TESTS) $(PROGRAM) $(WITH_MPI) $(TEST_PLUGINS) $(CLIENTS)
	$(TESTS) $(TEST_FLAGS)

# Criterion counts a leak only if it aborts. CUDA maps memory into ASan's shadow gap.
sanitize: $(CUDA_OBJECTS)
	ASAN_OPTIONS=abort_on_error=1:protect_shadow_gap=0:allocator_may_return_null=1 \
	UBSAN_OPTIONS=abort_on_error=1:print_stacktrace=1 \
	$(MAKE) test-c SANITIZE=1 BUILD=$(BUILD)-sanitize CUDA_BUILD=$(CUDA_BUILD)

clean:
	rm -rf $(BUILD) $(BUILD)-sanitize $(FUZZ_BUILD)
