"""The site builder, the runtime packer and the preview server."""
