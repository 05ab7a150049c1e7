/* report.h: which of the failures that inference found are the user's errors. */
#ifndef MINIC_REPORT_H
#define MINIC_REPORT_H

#include "frontend/infer.h"

/* Reports those of the live instances, and poisons each place so that inference can go on past it. */
void report_errors(Inference *inference);

#endif
