/* printer.h: MIR as text. */
#ifndef MINIC_PRINTER_H
#define MINIC_PRINTER_H

#include "lang/mir/mir.h"

void mir_print_function(const Function *function, FILE *out);
void mir_print_module(const Module *module, bool with_prelude, FILE *out);

#endif
