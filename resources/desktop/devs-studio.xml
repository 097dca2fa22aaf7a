<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-devs-studio+json">
    <comment>DEVS Studio model</comment>
    <sub-class-of type="application/json"/>
    <icon name="devs-studio"/>
    <glob pattern="*.devs.json"/>
  </mime-type>
</mime-info>
