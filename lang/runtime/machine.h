/* machine.h: what the runtime must find out about the processor, and about the code that runs on it. */
#ifndef MINIC_MACHINE_H
#define MINIC_MACHINE_H

#include <stdint.h>

/* Ends the program with a message, now or at its first unknown instruction, if the processor is older than mini_cpu. */
void mini_require_processor(void);

/* From a signal handler: the line that defines the user's function in which the stack ran out, or 0. */
int64_t mini_recursing_line(void);

#endif
