/* options.h: the settings that the phases read. A zeroed member is the default, except `opt_level` and `cpu`. */
#ifndef MINIC_OPTIONS_H
#define MINIC_OPTIONS_H

#include <stdbool.h>

typedef enum { TBAA_FULL, TBAA_JULIA, TBAA_NONE } TbaaMode;
typedef enum { REGIONS_ANDERSEN, REGIONS_STEENSGAARD, REGIONS_FIXED, REGIONS_NONE } RegionsMode;
typedef enum { FORMAT_TEXT, FORMAT_DOT } DumpFormat;

typedef struct {
    int opt_level;
    const char *cpu;
    TbaaMode tbaa;
    RegionsMode regions;
    bool no_hoist, no_load_elim, no_bounds_elim, no_stack_alloc, no_llvm_opt;
    bool debug_info;
    bool with_entries; /* Also compile uncalled functions whose arguments all have concrete annotations. */
    bool show_prelude; /* Dumps include the prelude's functions. */
    bool verify_each;  /* Run the MIR verifier after every pass, not only after each phase. */
    DumpFormat format;
} Options;

#endif
