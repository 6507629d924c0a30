<?xml version="1.0"?>
<!-- A lift with an arm and two fingers -- one mimics the other. -->
<robot name="gripper">
  <link name="world"/>
  <joint name="bolts" type="fixed">
    <parent link="world"/><child link="base"/><origin xyz="0 0 0.1"/><axis xyz="0 0 0"/>
  </joint>
  <link name="base">
    <inertial><mass value="5"/><inertia ixx="0.05" iyy="0.05" izz="0.05"/></inertial>
    <collision><geometry><mesh filename="package://nowhere/base.stl"/></geometry></collision>
  </link>

  <joint name="lift" type="prismatic">
    <parent link="base"/><child link="carriage"/><origin xyz="0 0.2 0"/><axis xyz="0 0 1"/>
    <limit lower="0.1" upper="0.5" effort="200" velocity="1"/>
  </joint>
  <link name="carriage">
    <inertial><mass value="1"/><inertia ixx="0.002" iyy="0.002" izz="0.002"/></inertial>
    <collision><geometry><box size="0.1 0.1 0.1"/></geometry></collision>
  </link>

  <joint name="shoulder" type="revolute">
    <parent link="carriage"/><child link="arm"/><axis xyz="0 -1 0"/>
    <limit lower="-1" upper="2" effort="12" velocity="3"/><dynamics damping="0.1"/>
  </joint>
  <link name="arm">
    <inertial>
      <origin xyz="0.2 0 0" rpy="0 1.5707963267948966 0"/>
      <mass value="1"/><inertia ixx="0.01" iyy="0.01" izz="0.001"/>
    </inertial>
    <collision>
      <origin xyz="0.2 0 0" rpy="0 1.5707963267948966 0"/>
      <geometry><cylinder radius="0.02" length="0.4"/></geometry>
    </collision>
  </link>
  <joint name="flange" type="fixed"><parent link="arm"/><child link="palm"/><origin xyz="0.4 0 0"/></joint>
  <link name="palm">
    <inertial><mass value="1"/><inertia ixx="0.001" iyy="0.001" izz="0.001"/></inertial>
  </link>

  <joint name="left" type="revolute">
    <parent link="palm"/><child link="left_finger"/><origin xyz="0 0.02 0"/><axis xyz="0 0 1"/>
    <limit lower="0" upper="1" effort="1" velocity="3"/>
  </joint>
  <link name="left_finger">
    <inertial><origin xyz="0.03 0 0"/><mass value="0.02"/><inertia ixx="1e-6" iyy="6e-6" izz="6e-6"/></inertial>
  </link>
  <joint name="right" type="continuous">
    <parent link="palm"/><child link="right_finger"/><origin xyz="0 -0.02 0"/><axis xyz="0 0 1"/>
    <mimic joint="left" multiplier="-1" offset="-0.25"/>
  </joint>
  <link name="right_finger">
    <inertial><origin xyz="0.03 0 0"/><mass value="0.02"/><inertia ixx="1e-6" iyy="6e-6" izz="6e-6"/></inertial>
  </link>

  <transmission name="drive"><joint name="shoulder"/></transmission>
  <gazebo><sensor:camera name="eye"></sensor:camera></gazebo>
</robot>
