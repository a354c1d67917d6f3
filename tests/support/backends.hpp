#pragma once

#include <gtest/gtest.h>

#include <sagitta/spaces.hpp>
#include <sagitta/transfer.hpp>
#include <sagitta/workspace.hpp>
#include <string>

namespace sagitta::test {

/// A fixture with an instance and a workspace of one back end.
template <class Space>
struct OnBackend : testing::Test {
  Space exec;
  Workspace<Space> work{exec};
};

struct BackendNames {
  template <class Space>
  static std::string GetName(int /*index*/) {  // NOLINT(readability-identifier-naming)
    return std::string(backend_name<Space>());
  }
};

using Backends = EnabledSpaces::Apply<testing::Types>;

}  // namespace sagitta::test

/// Declares a typed suite whose tests run on every back end built.
#define SAGITTA_BACKEND_SUITE(Name)               \
  template <class Space>                          \
  using Name = ::sagitta::test::OnBackend<Space>; \
  TYPED_TEST_SUITE(Name, ::sagitta::test::Backends, ::sagitta::test::BackendNames)
