# fieldcheck-mpi, which alone needs MPI. MPICC is the system's compiler wrapper.

MPICC ?= mpicc
MPI_PROGRAM := $(BUILD)/fieldcheck-mpi
MPI_SOURCES := $(wildcard mpi/*.c)
MPI_OBJECTS := $(call objects,$(MPI_SOURCES))
# Where the wrapper is, `make` builds it too.
WITH_MPI := $(if $(shell command -v $(MPICC)),$(MPI_PROGRAM))

.PHONY: mpi mpi-package

mpi: $(MPI_PROGRAM)

mpi-package: packages
	@command -v $(MPICC) >/dev/null || scripts/install-packages libopenmpi-dev openmpi-bin

$(MPI_OBJECTS): $(BUILD)/obj/%.o: %.c $(BUILD)/c.stamp | mpi-package
	@mkdir -p $(@D)
	$(call say,MPICC,$<) $(MPICC) $(C_FLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

$(MPI_PROGRAM): $(MPI_OBJECTS) $(RUNNER_OBJECTS) $(LIBRARY)
	$(call say,LINK,$@) $(MPICC) $(LINK_FLAGS) $^ $(LIBS) -o $@

-include $(MPI_OBJECTS:.o=.d)
