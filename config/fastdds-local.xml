<?xml version="1.0" encoding="UTF-8"?>
<!-- This host only. ROS's LOCALHOST range adds a transport that would listen on every interface, but the one
     here comes first and takes the ports, on loopback alone.
     With Fast DDS's defaults, images overflow the shared memory, and a killed node is missed for 20 s. -->
<profiles xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <transport_descriptors>
    <transport_descriptor>
      <transport_id>shared_memory</transport_id>
      <type>SHM</type>
      <segment_size>16777216</segment_size>
    </transport_descriptor>
    <transport_descriptor>
      <transport_id>udp</transport_id>
      <type>UDPv4</type>
      <!-- Discovery comes in a burst that overflows the default, and each loss costs a second.
           The kernel allows at most net.core.rmem_max. -->
      <receiveBufferSize>4194304</receiveBufferSize>
      <maxInitialPeersRange>32</maxInitialPeersRange>
      <interfaceWhiteList><address>127.0.0.1</address></interfaceWhiteList>
    </transport_descriptor>
  </transport_descriptors>
  <participant profile_name="tutee" is_default_profile="true">
    <rtps>
      <userTransports>
        <transport_id>shared_memory</transport_id>
        <transport_id>udp</transport_id>
      </userTransports>
      <useBuiltinTransports>false</useBuiltinTransports>
      <builtin>
        <discovery_config>
          <leaseDuration><sec>3</sec></leaseDuration>
          <leaseAnnouncement><sec>0</sec><nanosec>700000000</nanosec></leaseAnnouncement>
        </discovery_config>
      </builtin>
    </rtps>
  </participant>
  <!-- A reply waits this long for its caller to be discovered. After the default 0.1 s it would be dropped. -->
  <data_writer profile_name="service">
    <qos><reliability><max_blocking_time><sec>2</sec></max_blocking_time></reliability></qos>
  </data_writer>
</profiles>
