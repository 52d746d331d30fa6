#pragma once

#include "binary/code.hpp"

namespace lockstep::binary {

/// A program that is not position independent has its addresses as plain numbers. Any number in
/// `fixed_addresses` is taken for one.
Code decode_x86(std::string_view bytes, Address start, Range fixed_addresses);

}  // namespace lockstep::binary
