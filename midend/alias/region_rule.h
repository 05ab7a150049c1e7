/* region_rule.h: the layer that asks where the memory lives. */
#ifndef MINIC_REGION_RULE_H
#define MINIC_REGION_RULE_H

#include "midend/alias/alias.h"

/* ALIAS_NO, which holds for all executions, or ALIAS_MAY. */
AliasAnswer region_rule(RegionsMode mode, const Access *a, const Access *b);

#endif
