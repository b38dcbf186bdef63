#pragma once

#include "ascendc/host_api/tiling/template_argument.h"

struct ScaleTiling {
  uint32_t length;
};

ASCENDC_TPL_ARGS_DECL(Scale,
                      ASCENDC_TPL_UINT_DECL(FACTOR, ASCENDC_TPL_4_BW, ASCENDC_TPL_UI_LIST, 7, 2, 3),
                      ASCENDC_TPL_BOOL_DECL(RACE, 0, 1));
ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_UINT_SEL(FACTOR, ASCENDC_TPL_UI_LIST, 2, 3),
                                     ASCENDC_TPL_BOOL_SEL(RACE, 0, 1)));
