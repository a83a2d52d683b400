{
  "variables": {
    "source%": "src/addon.cc",
    "extra_flags%": "",
    "extra_link_flags%": ""
  },
  "targets": [
    {
      "target_name": "verbline",
      # One translation unit, since parsing napi.h is most of the build's time.
      "sources": ["<(source)"],
      "include_dirs": ["<!(node -p \"require('path').resolve(require('node-addon-api').include_dir)\")"],
      "defines": ["NAPI_VERSION=8", "NAPI_CPP_EXCEPTIONS", "NODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS"],
      "cflags!": ["-O3"],
      "cflags_cc!": ["-fno-exceptions", "-fno-rtti"],
      "cflags_cc": ["-O2", "-Wall", "-Wextra", "-fvisibility=hidden", "<@(extra_flags)"],
      # nodelete: the count of pinned memory outlives any one worker thread.
      "ldflags": ["-Wl,-z,nodelete", "<@(extra_link_flags)"],
      "libraries": ["-ldl", "-lpthread"]
    }
  ]
}
