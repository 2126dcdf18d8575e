// ptxas may fuse a multiply with an add or a subtraction, if neither names a rounding mode (PTX ISA, "mul").
#pragma once

#include <string_view>

#include "ptx/syntax.h"

namespace ptx {

// Modifiers of `fma` that PTX lacks, and machine code has.
inline constexpr std::string_view kNegatedProduct = "negated_product";
inline constexpr std::string_view kNegatedAddend = "negated_addend";

// Turns each such sum into an `fma`, where its product was made in the same basic block. The multiply stays, for its
// other uses, so no count changes. Which ones ptxas really fuses is not documented.
void contract_multiply_adds(Entry& entry);

}  // namespace ptx
