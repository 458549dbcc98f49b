/* Remembers the estimates of txn_extent() that took long, for as long as they are about right. */
#pragma once

#include "store/internal.h"

ExtentCache *extent_cache_new(void);
void extent_cache_free(ExtentCache *cache);
