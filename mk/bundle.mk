# A folder for a GPU node. Its programs share one copy of the kernels, which keeps it small.

THIN := $(BUILD)/thin
THIN_LIBRARY := $(THIN)/lib/libfieldcheck-internal.so

.PHONY: bundle

bundle: $(THIN)/bin/fieldcheck $(if $(WITH_MPI),$(THIN)/bin/fieldcheck-mpi) $(THIN)/bin/dynamics \
    $(TESTS) $(TEST_PLUGINS)
	@mk/scripts/bundle $(BUILD)/bundle $^

$(THIN_LIBRARY): $(LIBRARY_OBJECTS) $(BUILD)/link.stamp
	@mkdir -p $(@D)
	$(call say,LINK,$@) $(LINK) -shared -Wl,-soname,$(@F),-Bsymbolic-functions,--exclude-libs,ALL \
	    $(LIBRARY_OBJECTS) $(LIBRARY_LIBS) -o $@

$(THIN)/bin/fieldcheck: $(call objects,runner/cli/main.c) $(RUNNER_OBJECTS) $(THIN_LIBRARY)
	@mkdir -p $(@D)
	$(call say,LINK,$@) $(LINK) $^ $(LIBS) -o $@

$(THIN)/bin/fieldcheck-mpi: $(MPI_OBJECTS) $(RUNNER_OBJECTS) $(THIN_LIBRARY)
	@mkdir -p $(@D)
	$(call say,LINK,$@) $(MPICC) $(LINK_FLAGS) $^ $(LIBS) -o $@

$(BUILD)/obj/examples/programs/dynamics.o: FOLDER_FLAGS := $(if $(filter 1,$(CUDA)),-DON_GPU)
$(THIN)/bin/dynamics: $(call objects,examples/programs/dynamics.c) $(THIN_LIBRARY)
	@mkdir -p $(@D)
	$(call say,LINK,$@) $(LINK) $^ $(LIBS) -o $@
